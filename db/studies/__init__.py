"""Studies in the log: their plans and versions, who took part, and taking somebody out again."""
