"""Reading scripts into turns, and cutting turns into segments."""
