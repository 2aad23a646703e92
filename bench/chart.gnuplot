# gnuplot -c bench/chart.gnuplot RESULTS.csv CHART.svg
# Draws each workload's speed-up over Voro++, from the CSV that polyoverlap-bench writes.
set terminal svg size 1000,520 font "sans,12" background "white"
set output ARG2
set datafile separator comma
set title "Times as fast as Voro++, on one thread"
set key outside top center horizontal
set ytics (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
set format y "%gx"
set xtics rotate by 60 right scale 0 noenhanced
set offsets 0.7, 0.7, 0, 0
set grid xtics ytics linetype 1 linecolor "#e4e4e4"
set border 3
set tics nomirror

set table $gains separator comma
plot ARG1 using (strcol(2)):(strcol(4)) with table if (strcol(1) eq "speed-up")
unset table

set logscale y
set yrange [0.5:*]

# Each workload has four rows, in this order.
ways = '"batch cached" "batch cold" "call cached" "call cold"'
colours = "#0072b2 #0072b2 #d55e00 #d55e00"
marks = "7 6 5 4"
plot for [i = 1:4] $gains every 4::i-1 using 0:2:xtic(1) title word(ways, i) \
    with points pointtype int(word(marks, i)) pointsize 0.8 linecolor rgb word(colours, i)
