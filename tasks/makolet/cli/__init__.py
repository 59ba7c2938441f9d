"""One module per command. Each imports the pipeline only when it runs."""
