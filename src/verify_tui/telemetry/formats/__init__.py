"""One reader for each format. Each is imported when a file of its format is met, and notes what it leaves out."""
