#define FLOOR 10
