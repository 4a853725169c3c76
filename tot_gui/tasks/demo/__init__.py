"""The demo desk: a fictional utility, its 48 tickets and a simulated model."""
