"""Any program of norms and squares: Clarabel comes close, and the active face gives the last digits."""
