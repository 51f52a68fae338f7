"""What runs inside the child process. Only this package drives llama.cpp."""
