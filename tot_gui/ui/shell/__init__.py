"""The frame that every feature plugs into: window, actions, background jobs and messages."""
