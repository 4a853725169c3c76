"""Game of 24: use each number once, with + − × ÷, to make 24."""
