"""Draw the last reliability curve of `situs evaluate events`: ... | python plot_reliability.py PICTURE"""

import re
import sys

import matplotlib.pyplot as plt

last_table = sys.stdin.read().rpartition("\nConfidence")[2]
rows = re.findall(r"(?m)^(\d+\.\d) +(\d+\.\d) +([\d,]+)$", last_table)
points = [(float(confidence), float(right), events) for confidence, right, events in rows]
figure, axes = plt.subplots(figsize=(4.6, 4.4), layout="constrained")
axes.plot([0, 100], [0, 100], color="0.6", linestyle="--", linewidth=1, label="perfect calibration")
axes.plot([x for x, _, _ in points], [y for _, y, _ in points], marker="o", label="Situs (events in each bin)")
for x, y, events in points:
    axes.annotate(events, (x, y), xytext=(-5, 5), textcoords="offset points", fontsize=8, ha="right")
axes.set(xlim=(0, 102), ylim=(0, 104), xlabel="Confidence (%)", ylabel="Events whose type and step are right (%)")
axes.legend(loc="lower right", frameon=False)
axes.spines[["top", "right"]].set_visible(False)
figure.savefig(sys.argv[1], dpi=120)
