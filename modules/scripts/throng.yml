# What scripts have besides Luau's own, for selene.
globals:
  throng:
    any: true
