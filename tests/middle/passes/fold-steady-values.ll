; A pointer that is only ever chosen to be what it was is that array.

define ptr @secc.start(ptr %a, i64 %n, i1 %better) {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %base = phi ptr [ %a, %entry ], [ %chosen, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %chosen = select i1 %better, ptr %a, ptr %base
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret ptr %base
}
; CHECK: ret ptr %a
