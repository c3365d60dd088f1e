"""Routes from preprocessed data to components. Each chooses which equations to call, and on what."""
