"""Z-machine stories, played through Jericho's emulator in a process of its own."""
