# A pipeline's work: decode events, regroup them and summarise each group.
def event: {
  id: .,
  host: "host-\(. * 7919 % 300)",
  path: "/api/v\(. % 3)/items/\(. * 613 % 2000)",
  millis: (. * 48271 % 997),
  labels: {zone: "z\(. % 5)", tier: (if . % 4 == 0 then "gold" else "basic" end)}
};

[range(16000) | event | tojson]
| map(fromjson | .route = (.path | split("/")[1:4] | join(".")) | .labels |= to_entries)
| group_by(.host)
| map({
    host: .[0].host,
    millis: (map(.millis) | add),
    routes: (map(.route) | unique),
    labels: ([.[].labels[] | "\(.key)=\(.value)"] | unique)
  })
| sort_by(-.millis, .host)[:5]
