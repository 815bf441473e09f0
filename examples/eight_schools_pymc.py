"""Non-centered eight schools (Rubin 1981) in PyMC. Names, coordinates and deterministics carry over."""

import pymc as pm

schools = ["Choate", "Deerfield", "Andover", "Exeter", "Hotchkiss", "Lawrenceville", "St. Paul's", "Mt. Hermon"]
y = [28.0, 8, -3, 7, -1, 1, 18, 12]
sigma = [15.0, 10, 16, 11, 9, 11, 10, 18]

with pm.Model(coords={"school": schools}) as model:
    mu = pm.Normal("mu", 0, 5)
    tau = pm.HalfCauchy("tau", 5)
    z = pm.Normal("z", dims="school")
    theta = pm.Deterministic("theta", mu + tau * z, dims="school")
    pm.Normal("y", theta, sigma, observed=y, dims="school")
