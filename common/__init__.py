"""Three things that every package needs: where files live, the error shown to users, and progress."""
