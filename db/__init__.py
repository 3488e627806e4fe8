"""The log: its schema, recording, queries, import and export."""
