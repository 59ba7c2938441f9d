"""Checks of takes and episodes. They return findings, so one run shows every problem."""
