"""Terms and statements as people read them."""
