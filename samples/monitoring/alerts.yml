groups:
  - name: secheap
    rules:
      # Not increase(), which misses the errors that a process meets before it is first read.
      - alert: SecHeapFoundErrors
        expr: sum by (instance, program, kind) (secheap_errors_total) > 0
        annotations:
          summary: "{{ $labels.program }} has met a {{ $labels.kind }}; run secheap report on its log"

      - alert: SecHeapAbsent
        expr: min by (instance, program) (secheap_up) == 0
        for: 10m
        annotations:
          summary: "{{ $labels.program }} runs without SecHeap, or cannot be read"

      - alert: SecHeapNotEnforcing
        expr: >
          count by (instance, program) (
            secheap_option_info{name="on_error", value="log"} or secheap_option{name="check_calls"} == 0
          )
        for: 1d
        annotations:
          summary: "{{ $labels.program }} has run for a day with options that let mistakes happen"
