"""The method of Zhou and Khatibi, whole. docs/grouping.md lists where its text needed a reading."""
