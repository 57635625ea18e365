"""Paper 1's methods, which follow a minimum spanning tree. Read `seglib.reference` first.

calls     `kruskal`, `prim2` and `prim1`: image -> graph -> forest -> labels
forest    the union-find forest that holds the regions, and the `min_size` pass
kruskal   Algorithm K's kernel
prim      the kernel that grows a region, for P2 and P1
partial   `grow` and `regions`, which segment only a part of an image
"""
