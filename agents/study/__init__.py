"""Taking part in a study, without a screen: launching one, a participant's course through it, and bots."""
