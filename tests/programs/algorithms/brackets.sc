#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

input private char s[12];

typedef struct {
    char it[12];
    int top;
} St;

static bool push(St *s, char c) {
    if (s->top == 12)
        return false;
    s->it[s->top++] = c;
    return true;
}

static int pop(St *s) {
    return s->top ? s->it[--s->top] : -1;
}

static bool ok(const char *p) {
    St st = {0};
    for (int i = 0; i < 12 && p[i]; i++)
        switch (p[i]) {
        case '(':
        case '[':
            push(&st, p[i]);
            break;
        case ')':
            if (pop(&st) != '(')
                return false;
            break;
        case ']':
            if (pop(&st) != '[')
                return false;
        }
    return st.top == 0;
}

int main(void) {
    printf("%d %s %zu\n", ok(s), s, strlen(s));
}
