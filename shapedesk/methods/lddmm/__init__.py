"""Large deformation diffeomorphic metric mapping (LDDMM) of landmarks."""
