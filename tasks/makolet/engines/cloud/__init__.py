"""What Azure, Google and Polly share."""
