"""Trimming, stitching, mastering and captions."""
