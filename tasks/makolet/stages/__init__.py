"""The pipeline's stages. Each reads the store, fills what is missing, and can be run again."""
