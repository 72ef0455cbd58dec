"""What every request passes through: the gate, access and problem documents."""
