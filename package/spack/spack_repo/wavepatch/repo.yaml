repo:
  namespace: wavepatch
  api: v2.0
