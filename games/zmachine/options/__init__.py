"""Finding the commands that change the world, from the story's own dictionary, grammar, objects and code."""
