capacity:
  floor: []
  severity: {untargeted: error}
