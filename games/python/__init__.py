"""Games that users write in one Python file."""
