<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="verify-tui" tests="1" failures="1" errors="0" time="0.016">
  <testsuite name="verify-tui" tests="1" failures="1" errors="0" time="0.016" skipped="0">
    <testcase name="never { status = error }" classname="spans.json" time="0.016">
      <failure message="The traces contradict “never { status = error }”. Number of the selected spans: 1." type="fail">The traces contradict “never { status = error }”. Number of the selected spans: 1.
trace:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa:bbbbbbbbbbbbbbbb login in auth, 1 s, error: declined
This rests on 1 span in 1 trace over 1 s, from spans.json. Requests that were not sampled or exported are not covered.</failure>
    </testcase>
  </testsuite>
</testsuites>
