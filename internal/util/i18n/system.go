package i18n

import (
	"context"
	"errors"
	"io/fs"
	"syscall"
)

// systemErrors has the Chinese for the system's common errors. Their English is the system's own.
var systemErrors = []struct {
	err     error
	chinese string
}{
	{fs.ErrNotExist, "文件或文件夹不存在"},
	{fs.ErrPermission, "没有权限"},
	{syscall.ENOSPC, "磁盘空间不足"},
	{syscall.EROFS, "磁盘是只读的"},
	{syscall.EISDIR, "这是文件夹，不是文件"},
	{syscall.ENOTDIR, "路径里有一段不是文件夹"},
	{syscall.EADDRINUSE, "地址已被占用"},
	{syscall.ECONNREFUSED, "连接被拒绝"},
	{context.Canceled, "已中断"},
}

// explainCause says an error that wraps no other.
func (l Language) explainCause(err error) string {
	for _, known := range systemErrors {
		if l != English && errors.Is(err, known.err) {
			return known.chinese
		}
	}
	return err.Error()
}

// explainPath leaves out of the Chinese the name of the system call.
func (l Language) explainPath(err *fs.PathError) string {
	if l == English {
		return err.Error()
	}
	return err.Path + "：" + l.Explain(err.Err)
}
