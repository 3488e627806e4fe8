"""The Deep Reinforcement Relevance Network, with a personality added to its values as PANDA does."""
