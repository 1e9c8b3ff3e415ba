// A stack whose depth is private checks the brackets of a private text.
#include <stdbool.h>
#include <stdio.h>

input private char text[4];

typedef struct {
    char items[4];
    unsigned char depth;
} Stack;

static void push(Stack *stack, char item) { stack->items[stack->depth++] = item; }
static char pop(Stack *stack) { return stack->depth ? stack->items[--stack->depth] : 0; }

static bool is_balanced(const char *s, int length) {
    Stack stack = {0};
    for (int i = 0; i < length; i++) {
        if (s[i] == '(' || s[i] == '[')
            push(&stack, s[i] == '(' ? ')' : ']');
        else if (pop(&stack) != s[i])
            return false;
    }
    return stack.depth == 0;
}

int main(void) {
    printf("%d %d %d\n", is_balanced(text, 4), is_balanced(text, 3), is_balanced("(]", 2));
    return 0;
}
