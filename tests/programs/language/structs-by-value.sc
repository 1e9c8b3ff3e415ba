// Structs are copied when assigned, passed and returned, with the arrays inside them.
#include <stdio.h>

typedef struct { short x, y; } Point;
typedef struct {
    Point corner[2];
    struct { char name[4]; open int id; } label;
} Box;

input private short shift;

static Point moved(Point p, short by) {
    p.x += by;
    p.y -= by;
    return p;
}

static Box widened(Box box) {
    box.corner[1] = moved(box.corner[1], shift);
    box.label.name[0] = 'B';
    box.label.id++;
    return box;
}

static void print(const Box *box) {
    printf("%s#%d (%d,%d)\n", box->label.name, box->label.id, box->corner[1].x, (*box).corner[1].y);
}

int main(void) {
    Box first = {{{0, 0}, {4, 3}}, {"box", 7}};
    Box second = widened(first), third;
    third = first = first;
    print(&first);
    print(&second);
    print(&third);

    Point right = second.corner[1].x > 4 ? second.corner[1] : first.corner[1];
    if (shift > 0) first.corner[0] = right;
    right = moved((Point){.y = right.x, .x = right.y}, 1);
    printf("%d %d %d\n", first.corner[0].x, right.x, widened(third).corner[1].y);
    return 0;
}
