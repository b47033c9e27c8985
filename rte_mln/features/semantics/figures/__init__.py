"""Numbers and times: how they are written, what they mean, and what follows from them."""
