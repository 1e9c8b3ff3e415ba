; A helper is inlined, and the loop stays though it is short.

declare void @use(i32)

define internal void @report(i32 %x) {
  call void @use(i32 %x)
  ret void
}

define void @secc.start() {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, 2
  br i1 %more, label %body, label %exit
body:
  call void @report(i32 7)
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret void
}
; CHECK-NOT: @report
; CHECK: phi i64
; CHECK: @use(i32 7)
