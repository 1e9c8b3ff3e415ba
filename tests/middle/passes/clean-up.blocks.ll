; Blocks that only jump on go.

declare void @use(i32)

define void @secc.start(i1 %test) {
entry:
  br label %straight
straight:
  br i1 %test, label %bare, label %busy
bare:
  br label %end
busy:
  call void @use(i32 0)
  br label %end
end:
  ret void
}
; CHECK: entry:
; CHECK-NEXT: br i1 %test, label %end, label %busy
