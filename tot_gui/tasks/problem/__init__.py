"""Open problems, where a language model proposes and judges free text."""
