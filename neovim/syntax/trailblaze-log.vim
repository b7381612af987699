syntax match Title /^\%(step \d\+\|trailhead\|teardown\):.*/
syntax match TrailblazePassed /^ \+\zsok\ze /
syntax match TrailblazeFailed /^ \+\zsFAILED\ze /
syntax match TrailblazeUnsupported /^ \+\zsUNSUPPORTED\ze /
syntax match TrailblazeMuted /^ \+\zs\%(false\|CANCELLED\)\ze \|(\d\+ ms[^)]*)/
