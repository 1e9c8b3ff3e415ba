; A helper is inlined, and the loop stays though it is short.

@seen = global i32 0

define internal void @report(i32 %x) {
  store i32 %x, ptr @seen, !secc.region !0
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
  %x = trunc i64 %i to i32
  call void @report(i32 %x)
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret void
}
; CHECK-NOT: @report
; CHECK: phi i64
; CHECK: store i32 {{.*}}, ptr @seen

!0 = !{i32 0}
