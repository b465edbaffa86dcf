set $index = 0
while $index < 11
  secheap block ((char **)&places)[$index]
  set $index = $index + 1
end
