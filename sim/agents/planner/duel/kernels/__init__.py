"""A small, fast model of the land war for holdings, which plans a turn and plays whole games."""
