syntax match Title /^\S.\{-}\ze\%(    \|$\)/
syntax match TrailblazeMuted /\%1l    .*/
syntax match Function /^  \S\+/
