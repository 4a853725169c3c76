"""Tasks whose answers can be checked, each with a simulated model for use offline."""
