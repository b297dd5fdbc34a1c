"""What every layer shares: the error, the progress handle, parameters and limits."""
