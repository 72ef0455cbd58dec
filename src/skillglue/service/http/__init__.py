"""What every request passes through: the gate, access, limits and problem documents."""
