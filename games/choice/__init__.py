"""Choice games: one ChoiceScript interpreter, for MACHIAVELLI's games and for folders of scene files."""
